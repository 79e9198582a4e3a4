// The help around `spark.read`: advice when a read looks wrong, and the code that the Files panel offers.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readingOf } from "../../www/src/page/files/tables/index.ts";
import { variableFor } from "../../www/src/page/files/tables/reading.ts";
import { only, printed, story } from "./stories.ts";

const CSV = "name,city,price\nZoë,Köln,1.5\nRené,Paris,12.25\nAl,Rome,3.5\n";
const RECORDS = [
  { name: "Zoë", city: "Köln", price: 1.5 },
  { name: "René", city: "Paris", price: 12.25 },
  { name: "Al", city: "Rome", price: 3.5 },
];
const LINES = RECORDS.map((record) => `${JSON.stringify(record)}\n`).join("");
const SEMICOLONS = CSV.replaceAll(",", ";");
const EUROPEAN = SEMICOLONS.replaceAll(".", ",");
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

/** The same table, as different programs save it. */
const FORMS: Record<string, string | Buffer> = {
  "plain.csv": CSV,
  "windows.csv": `\uFEFF${CSV.replaceAll("\n", "\r\n")}\r\n`,
  "semicolons.csv": SEMICOLONS,
  "european.csv": EUROPEAN,
  "tabs.txt": CSV.replaceAll(",", "\t"),
  "title.csv": `Price list\n\n${CSV}`,
  "padded title.csv": `Price list,,\n,,\n${CSV}`,
  "hint.csv": `sep=;\n${SEMICOLONS}`,
  "latin.csv": Buffer.from(CSV, "latin1"),
  "everything.csv": Buffer.from(`Preise\r\n${EUROPEAN.replaceAll("\n", "\r\n")}`, "latin1"),
  "unicode.txt": utf16(CSV.replaceAll(",", "\t")),
  "notes[1].csv": CSV.replace("price", "price,note").replace(/\d\n/g, (end) => `${end[0]},"a ""b"",\nc"\n`),
  "packed.csv.gz": gzipSync(SEMICOLONS),
  "lines.json": LINES,
  "array.json": `\uFEFF${JSON.stringify(RECORDS, null, 2)}`,
  "latin.json": Buffer.from(LINES, "latin1"),
  "wide.json": utf16(LINES),
};

test("the code that the panel offers reads every form as the same table, and draws no advice", async () => {
  const programs = Object.entries(FORMS).map(async ([path, content]) => {
    const reading = await readingOf(path, new Blob([content as BlobPart]));
    const column = reading?.names.indexOf("name") ?? -1;
    expect([path, ...(reading?.rows.map((row) => row[column]) ?? [])]).toEqual([path, "Zoë", "René", "Al"]);
    const rows = `${variableFor(path)}.select("name", "city", "price").collect()`;
    return `${reading?.code.join("\n")}\nprint([tuple(row) for row in ${rows}])\n`;
  });
  const entries = story((await Promise.all(programs)).join(""), {}, FORMS);
  const table = "[('Zoë', 'Köln', 1.5), ('René', 'Paris', 12.25), ('Al', 'Rome', 3.5)]\n";
  expect(printed(entries)).toBe(table.repeat(programs.length));
  expect(only(entries, "advice")).toEqual([]);
});

test("the panel tells a header from a row, a table from prose, and a part from its folder", async () => {
  const read = (path: string, content: string | Buffer, header?: boolean) =>
    readingOf(path, new Blob([content as BlobPart]), header);
  expect(await read("a.csv", "1,tea\n2,\n")).toMatchObject({
    header: false,
    rows: [
      ["1", "tea"],
      ["2", null],
    ],
  });
  expect(await read("a.csv", "land,2024\nPeru,7\n", true)).toMatchObject({ names: ["land", "2024"] });
  expect(await read("a.txt", "Well, then.\nNo more\nYes, yes, yes\n")).toBeUndefined();
  const parquet = readFileSync("tests/conformance/data/parquet/arrow_zstd.parquet");
  const part = await read("out/year=2024/part-00000-a.zstd.parquet", parquet);
  expect(part).toMatchObject({ facts: ["Parquet with 300 rows"], code: ['out_df = spark.read.parquet("out")'] });
  expect(part?.rows[8]).toEqual(["8", "w1"]);
  await expect(read("cut.parquet", parquet.subarray(0, 100))).rejects.toThrow();
  const long = await read("long.json", JSON.stringify(Array(9000).fill(RECORDS).flat(), null, 1));
  expect(long?.rows[1]).toEqual(["Paris", "René", "12.25"]);
});

test("the panel names columns as Spark does where the header repeats a name or lacks one", async () => {
  const content = "price;Price;;price\n1,5;2,5;3,5;4,5\n";
  const reading = await readingOf("a.csv", new Blob([content]));
  const source = `${reading?.code.join("\n")}\nprint(*a_df.columns, sum(a_df.first()))`;
  expect(printed(story(source, {}, { "a.csv": content }))).toBe(`${reading?.names.join(" ")} 12.0\n`);
});

/** Runs each read on a line of its own, and gives the advice on each. */
function adviceOn(reads: string[], files: Record<string, string | Buffer>) {
  const entries = story(reads.map((read) => `spark.read.${read}.count()\n`).join(""), {}, files);
  expect(only(entries, "crash")).toEqual([]);
  return reads.map((_, index) => only(entries, "advice").filter(({ lines }) => lines?.first === index + 1));
}

test("advice names the cause of a read that is wrong", () => {
  const cases = {
    'csv("semicolons.csv", header=True)': ["wrongSeparator"],
    'csv("plain.csv", header=True, sep=";")': ["wrongSeparator"],
    'csv("tabs.txt", "name string, city string, price double")': ["wrongSeparator", "headerAsData"],
    'csv("packed.csv.gz", header=True)': ["wrongSeparator"],
    'csv("plain.csv")': ["headerAsData"],
    'csv("words.csv", "name string, city string")': ["headerAsData"],
    'csv("title.csv", header=True)': ["titleRow"],
    'csv("padded title.csv", header=True)': ["titleRow"],
    'csv("hint.csv", header=True)': ["wrongSeparator", "titleRow"],
    'csv("european.csv", header=True, sep=";", inferSchema=True)': ["decimalCommas"],
    'csv("european.csv", "a string, b string, c double", header=True, sep=";")': ["decimalCommas"],
    'csv("european.csv", header=True)': ["wrongSeparator", "decimalCommas"],
    'csv("latin.csv", header=True)': ["wrongEncoding"],
    'csv("plain.csv", header=True, encoding="ISO-8859-1")': ["wrongEncoding"],
    'csv("unicode.txt", header=True, sep="\\t", encoding="UTF-16")': ["wrongEncoding"],
    'csv("breaks.csv", header=True)': ["recordsSpanLines"],
    'csv("notes?1?.csv", header=True)': ["recordsSpanLines", "doubledQuotes"],
    'csv("book.csv")': ["wrongFormat"],
    'json("array.json")': ["recordsSpanLines"],
    'json("lines.json", multiLine=True)': ["recordsSpanLines"],
    'json("latin.json")': ["wrongEncoding"],
  };
  const more = { "words.csv": "name,city\nAl,Rome\n", "breaks.csv": 'a,b\n"x\ny",1\n', "book.csv": "PK\x03\x04" };
  const advice = adviceOn(Object.keys(cases), { ...FORMS, ...more });
  const kinds = Object.keys(cases).map((read, index) => [read, advice[index]?.map(({ kind }) => kind)]);
  expect(Object.fromEntries(kinds)).toEqual(cases);
  expect(advice[0]?.[0]?.text.map(({ text }) => text).join("")).toContain('add sep=";"');
});

test("a good read draws no advice", () => {
  const files = {
    "bare.csv": "1,tea,2.5\n2,jam,3\n3,oil,4\n",
    "words.csv": "Al,Rome\nBo,Oslo\nCy,Bern\n",
    "gaps.csv": "Al,NA\nBo,2\nCy,3\n",
    "tags.csv": "id,tags\n1,a;b;c\n2,d;e;f\n3,g|h;i;j\n",
    "genres.csv": "1,Up,Fun|Sad\n2,It,Odd|Sad\n3,Us,Odd|Fun\n",
    "one.csv": "word\ntea\njam\n",
    "thousands.csv": 'city,people\nRome,"2,873,000"\nBern,"133,115"\n',
    "index.csv": ",a\n0,x\n1,y\n",
    "years.csv": "land,2023,2024\nPeru,1,2\nMali,3,4\n",
    "ragged.csv": "id,item,qty\n1,tea\n2,jam,3,extra\nx,egg,many\n",
    "escaped.csv": 'id,said\n1,"a \\"b\\", c"\n2,""\n',
    "inches.csv": 'id,size\n1,5" disk\n2,3" disk\n',
    "comment.csv": `# Price list\n${CSV}`,
    "broken.json": `{"a": \n${LINES}`,
  };
  const reads = [
    ...["bare", "words", "gaps", "genres"].map((name) => `csv("${name}.csv")`),
    ...["tags", "one", "thousands", "index", "years", "ragged", "escaped", "inches"].map(
      (name) => `csv("${name}.csv", header=True, inferSchema=True)`,
    ),
    'csv("comment.csv", header=True, comment="#")',
    'csv("european.csv", "a string, b string, c string", header=True, sep=";")',
    'json("broken.json")',
    'text("semicolons.csv")',
  ];
  expect(adviceOn(reads, { ...FORMS, ...files }).flat()).toEqual([]);
});
