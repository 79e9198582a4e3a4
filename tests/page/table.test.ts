import { expect, test } from "vitest";
import { sorted } from "../../www/src/page/chart/table";

test.each([
  ["double", [null, "-Infinity", "9.0", "1.0E10", "Infinity", "NaN"]],
  ["string", [null, "10", "9", "B", "NaN", "a"]],
])("a click on a heading puts a column of type %s in Spark's order", (type, cells) => {
  const order = (from: (string | null)[], descending: boolean) =>
    sorted({ nth: 0, columns: [{ name: "a", type }], rows: from.map((cell) => [cell]), more: false }, 0, descending);
  expect(order(cells.toReversed(), false).flat()).toEqual(cells);
  expect(order(cells, true).flat()).toEqual(cells.toReversed());
});
