// Each function runs twice, in Node and in the sandbox, and must give the same JSON.
import { execFileSync } from "node:child_process";
import { inspect } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sharedExecutor } from "./jobs.js";

const { run, call } = sharedExecutor();
const sample = (arbitrary, numRuns = 150) => fc.sample(arbitrary, { seed: 7, numRuns });
const anyText = fc.string({
  unit: fc.oneof(
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
    fc.constantFrom(..."ab=&?#%+/:@ .\ud800".split("")),
  ),
});

/** Applies `fn` to each input. A throw counts as its name. */
function overAll(fn) {
  return `(inputs) => inputs.map((input) => { try { return (${String(fn)})(input) ?? null } catch (e) { return e.name } })`;
}

async function expectSame(fn, inputs, timeZone = "UTC") {
  const program = `const input = JSON.parse(fs.readFileSync(0, "utf8")); console.log(JSON.stringify((${overAll(fn)})(input)))`;
  const env = { TZ: timeZone, LC_ALL: "en_US.UTF-8" };
  const inNode = JSON.parse(
    execFileSync(process.execPath, ["-e", program], { env, input: JSON.stringify(inputs), encoding: "utf8" }),
  );
  const inSandbox = await call(overAll(fn), [inputs], { world: { timeZone } });
  const labelled = (results) => results.map((result, index) => [inputs[index], result]);
  expect(labelled(inSandbox)).toEqual(labelled(inNode));
  return inNode;
}

test("URL and URLSearchParams", async () => {
  const inputs = sample(
    fc.tuple(fc.oneof(fc.webUrl({ withQueryParameters: true }), anyText), anyText, anyText),
  );
  const results = await expectSame(([text, a, b]) => {
    const url = new URL(text, "https://example.org/x/y?a=1&a=2");
    const seen = [url.href, url.origin, url.host, [...url.searchParams], URL.canParse(text)];
    url.searchParams.append(a, b);
    url.searchParams.set("a", a);
    url.searchParams.sort();
    url.hash = b;
    seen.push(String(url), url.searchParams.get(a));
    url.search = b;
    url.searchParams.delete(a);
    return [seen, url, url.searchParams.size, String(new URLSearchParams({ a, b }))];
  }, inputs);
  expect(results.filter(Array.isArray).length).toBeGreaterThan(100);
});

test("TextEncoder, TextDecoder, atob and btoa", async () => {
  const inputs = sample(
    fc.tuple(anyText, fc.array(fc.nat(255)), fc.nat(9), fc.constantFrom("utf-8", "utf-16le")),
  );
  const results = await expectSame(([text, noise, at, label]) => {
    const bytes = Uint8Array.from([...new TextEncoder().encode(text), ...noise]);
    const decoder = new TextDecoder(label);
    const chunks = [bytes.subarray(0, at), bytes.subarray(at, at + 2), bytes.subarray(at + 2)];
    const streamed =
      chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("") + decoder.decode();
    const base64 = btoa(String.fromCharCode(...bytes));
    return [[...bytes], decoder.decode(bytes), streamed, base64, atob(base64)];
  }, inputs);
  expect(results.every(Array.isArray)).toBe(true);
});

test("Intl and the locale methods", async () => {
  const locale = fc.constantFrom(null, "de-DE", "ja", "en-IN", "sv", "tr", "zz", "not a locale");
  const inputs = sample(
    fc.tuple(
      locale,
      fc.double({ min: -1e9, max: 1e9, noNaN: true }),
      fc.nat(2e9),
      fc.array(fc.stringMatching(/^[a-cA-CäÖİ0-9]{1,3}$/)),
    ),
    60,
  );
  const results = await expectSame(
    ([given, n, seconds, words]) => {
      const locale = given ?? undefined;
      const date = new Date(seconds * 1000);
      return [
        [
          n.toLocaleString(locale),
          BigInt(seconds).toLocaleString(locale),
          [n, date].toLocaleString(locale),
          NaN.toLocaleString(locale),
        ],
        [n, 1].map(
          Reflect.get(new Intl.NumberFormat(locale, { style: "currency", currency: "EUR" }), "format"),
        ),
        [date.toLocaleString(locale), date.toLocaleDateString(locale), date.toLocaleTimeString(locale)],
        date.toLocaleDateString(locale, { weekday: "long", timeZone: "Asia/Tokyo" }),
        date.toLocaleString(locale, { dateStyle: "medium" }),
        date.toLocaleTimeString(locale, { month: "short" }),
        Intl.DateTimeFormat(locale, { month: "long" }).formatToParts(date),
        Intl.DateTimeFormat(locale).resolvedOptions(),
        words.toSorted((a, b) => a.localeCompare(b, locale)),
        words.toSorted(Reflect.get(new Intl.Collator(locale, { numeric: true }), "compare")),
        [words.join().toLocaleLowerCase(locale), new Intl.ListFormat(locale).format(new Set(words))],
        [new Intl.PluralRules(locale).select(n), new Intl.RelativeTimeFormat(locale).format(-n, "day")],
        new Intl.DisplayNames(locale, { type: "region" }).of("FR"),
        [...new Intl.Segmenter(locale, { granularity: "word" }).segment(words.join(" "))],
        new Intl.Locale(locale ?? "en").maximize().baseName,
      ];
    },
    inputs,
    "America/New_York",
  );
  expect(results).toContain("RangeError");
});

const DATE_TEXTS =
  `2024-03-10|2024-03|2024|2024-02-30|2024-13-01|2024-03-10T02:30|2024-11-03T01:30:00|2024-03-31T02:30:00.5
  |2024-03-10 14:30|2024-03-10 14:30:00Z|2024-03-10 14:30:00 +0200|2024-03-10T14:30:00.123456+05:30|2024-03-10T24:00:00Z
  |2024/3/10|3/10/2024|3/10/24 2:30 PM|31/12/2024|2024-3-5|March 10, 2024|10 Mar 2024 14:30|Mar 2024|10-Mar-2024|Dec 1 2024 10:00 EST
  |Sun, 10 Mar 2024 14:30:00 GMT|Sun Mar 10 2024 14:30:00 GMT+0100 (Central European Time)|2024-03-10 |20240310|soon||1`.split(
    /(?:\n +)?\|/,
  );

test.each(["UTC", "America/New_York", "Europe/Berlin", "Australia/Lord_Howe"])("Date in %s", async (zone) => {
  const near = fc.constantFrom([2, 10], [2, 31], [3, 7], [9, 6], [9, 27], [10, 3], [0, 31]);
  const parts = sample(
    fc.tuple(near, fc.nat(23), fc.nat(59)).map(([day, ...time]) => [2024, ...day, ...time]),
  );
  const results = await expectSame(
    (input) => {
      const date = typeof input === "string" ? new Date(input) : new Date(...input);
      const seen = [
        String(date.getTime()),
        String(date),
        date.toDateString(),
        date.toUTCString(),
        String(date.getTimezoneOffset()),
      ];
      return [
        ...seen,
        ...[
          date.setDate(date.getDate() + 1),
          date.setHours(-22, 15),
          date.setMonth(9),
          date.setFullYear(1999),
        ].map(String),
      ];
    },
    [...DATE_TEXTS, ...parts],
    zone,
  );
  expect(results.every(Array.isArray)).toBe(true);
});

test("structuredClone, AbortController and Date subclasses", async () => {
  const [result] = await expectSame(() => {
    const source = {
      map: new Map([[1, new Set([new Date(5)])]]),
      bytes: new Uint16Array([1, 2]),
      error: new RangeError("x"),
      re: /a/g,
    };
    const copy = structuredClone(Object.assign(source, { self: source }));
    const seen: unknown[] = [
      copy.self === copy,
      copy.map !== source.map,
      [...copy.map.get(1)],
      [...copy.bytes],
      String(copy.error),
      String(copy.re),
    ];
    const controller = new AbortController();
    const either = AbortSignal.any([controller.signal]);
    controller.signal.addEventListener("abort", (event) => seen.push(event.type));
    controller.abort();
    for (const fail of [
      () => structuredClone(() => {}),
      () => either.throwIfAborted(),
      () => atob("*"),
      () => new TextDecoder("x"),
    ]) {
      try {
        fail();
      } catch (error) {
        seen.push(error.name);
      }
    }
    class Day extends Date {}
    return [seen, new Day(0) instanceof Day, new Date(new Day(7)), new Date(0).constructor === Date];
  }, [0]);
  expect(result[0]).toContain("DataCloneError");
});

test("console.log shows what util.inspect shows, layout aside", async () => {
  const values = sample(fc.jsonValue({ stringUnit: "binary-ascii" })).map((value) => JSON.stringify([value]));
  const script = `for (const text of ${JSON.stringify(values)}) console.log(JSON.parse(text))`;
  const { logs } = await run(script, { limits: { maxLogChars: 1e6 } });
  const flat = (text) => text.replace(/\s+/g, "");
  const options = { depth: null, breakLength: Infinity, compact: true };
  expect(logs.map(flat)).toEqual(values.map((text) => flat(inspect(JSON.parse(text), options))));
});

test("any JSON value comes back unchanged", async () => {
  const values = JSON.parse(JSON.stringify(sample(fc.jsonValue({ stringUnit: "binary" }))));
  expect(await call((value) => value, [values])).toEqual(values);
});
