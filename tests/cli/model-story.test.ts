// What the page is told of real fits.

import { expect, test } from "vitest";
import { sum } from "../../www/src/page/arithmetic.ts";
import { finalScenes, picturesOf, titleOf } from "../../www/src/page/model/scene.ts";
import { Story } from "../../www/src/page/story/story.ts";
import { printed, story } from "./stories.ts";

const FIT = `from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import VectorAssembler
rows = [(i % 7, i * 3 % 11, i * 5 % 13, float(i * 3 % 11 + i * 5 % 13 + i % 3 > 12)) for i in range(90)]
frame = spark.createDataFrame(rows, "noise int, a int, b int, label double")
data = VectorAssembler(inputCols=["noise", "a", "b"], outputCol="features").transform(frame)
model = LogisticRegression().fit(data)
print([model.summary.objectiveHistory, list(map(float, model.coefficients)), model.intercept,
       [row.prediction for row in model.transform(data).collect()]])`;

test("a fit's pictures are the model's own, and a fault opens the round that it strikes", () => {
  const entries = story(FIT);
  const [history, weights, intercept, predictions] = JSON.parse(printed(entries));
  const { learning, steps, jobs } = new Story(entries);
  const [{ data, rounds }] = learning.loops.values();
  const model = picturesOf(rounds, "model").at(-1);
  expect(rounds.map(({ objective }) => objective)).toEqual(history);
  expect(data).toMatchObject({ rows: 90, features: 3, x: { name: "a" }, y: { name: "b" } });
  expect(model?.predictions).toEqual(predictions);
  // The slice holds the third feature at its mean, 267 / 90.
  const plane = [weights[1], weights[2], intercept + (weights[0] * 267) / 90].map((value) => expect.closeTo(value, 4));
  expect(model?.surface).toEqual({ type: "planes", planes: [[0, 0, 0], plane] });

  const [first, second] = [rounds[1].step, rounds[2].step];
  const kinds = steps.slice(rounds[0].step + 1, first).map(({ focus }) => focus.type);
  expect(kinds.slice(0, 8).join(" ")).toBe("jobStart broadcast compute compute compute shuffle compute collect");
  const { stages, driver } = jobs.find(({ firstStep }) => firstStep === rounds[0].step + 1).job;
  const losses = (column) => column.cells.flatMap(({ chips }) => chips).filter(({ key }) => key === "loss");
  const partial = losses(stages[0].columns.find(({ label }) => label === "Gradient")).map(({ value }) => +value);
  expect(partial).toHaveLength(4);
  expect(losses(driver).map(({ value }) => +value)).toEqual([expect.closeTo(sum(partial), 1)]);
  expect(second).toBe(first + 1);
  expect(jobs.length).toBeGreaterThan(rounds.length);

  const faults = [{ point: steps[rounds[3].step].point, kind: { type: "killExecutor", executor: 2 } }];
  const broken = story(FIT, { faults });
  const fork = new Story(broken);
  const again = [...fork.learning.loops.values()][0].rounds;
  expect(printed(broken)).toBe(printed(entries));
  expect(fork.steps.slice(again[2].step, again[3].step).map(({ focus }) => focus.type)).toContain("fault");
  expect(again[4].step).toBe(again[3].step + 1);
});

test("an evaluation is drawn with the model that it judged, and alone if that is in doubt", () => {
  const { learning, steps } = new Story(
    story(`${FIT}
from pyspark.ml.classification import DecisionTreeClassifier, NaiveBayes
from pyspark.ml.evaluation import MulticlassClassificationEvaluator as Judge
tree = DecisionTreeClassifier(maxDepth=1).fit(data)
first, second = [NaiveBayes(smoothing=it).fit(data) for it in (1.0, 9.0)]
for one, metric in (model, "f1"), (tree, "accuracy"), (first, "logLoss"):
    Judge(metricName=metric).evaluate(one.transform(data))`),
  );
  const scenes = finalScenes(learning, steps.length);
  expect(scenes.map((scene) => [titleOf(scene), ...scene.verdicts.map(({ metric }) => metric)].join(" "))).toEqual([
    "NaiveBayes",
    "NaiveBayes",
    "LogisticRegression f1",
    "DecisionTreeClassifier accuracy",
    "NaiveBayesModel logLoss",
  ]);
});

test("a learner's own columns are captioned in its own words", () => {
  const { steps } = new Story(
    story(`${FIT}
from pyspark.ml.classification import DecisionTreeClassifier
from pyspark.ml.recommendation import ALS
DecisionTreeClassifier(maxDepth=1).fit(data)
ALS(maxIter=1, userCol="a", itemCol="b", ratingCol="noise", numUserBlocks=2, numItemBlocks=2).fit(frame)`),
  );
  const told = steps.map(({ caption }) => caption.map(({ text }) => text).join("")).join("\n");
  for (const words of [
    "checks its rows and caches them",
    "4 partial results add up to 1 total",
    "the number of its bin",
    "labelled with their block",
    "picks out the factors",
    "solve 13 small regressions",
    "how far its predictions are",
  ])
    expect(told).toContain(words);
});

test("a program's own broadcast travels once to each executor", () => {
  const { jobs } = new Story(
    story(`rates = sc.broadcast({"a": 2})
doubled = sc.parallelize(range(8), 8).map(lambda n: n * rates.value["a"])
doubled.count(), doubled.count()`),
  );
  const [first, second] = jobs.map(({ job }) => job.stages[0]);
  expect(first.sender?.cells[0].chips).toMatchObject([{ key: "rates", text: "{'a': 2}" }]);
  expect(first.columns[0].cells).toHaveLength(8);
  expect(first.columns[0].cells.flatMap(({ flows }) => flows)).toHaveLength(4);
  expect(second.sender).toBeNull();
});
