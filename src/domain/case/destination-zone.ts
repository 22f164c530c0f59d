/// <reference path="../tracking/sea-ports.d.ts" />
import { cityMapping } from "city-timezones";
import { IANAZone } from "luxon";
import seaPorts from "sea-ports";
import { groupBy, sum } from "../lists.ts";

interface Town {
  names: string[];
  /** Its ISO 3166 code. */
  country: string;
  countryNames: string[];
  provinceNames: string[];
  zone: string;
  population: number;
}

interface Gazetteer {
  towns: Map<string, Town[]>;
  /** The towns of each country, state and province, by each of its names and codes. */
  areas: Map<string, Town[]>;
  locodes: Map<string, string>;
}

const answersMax = 10_000;
const answers = new Map<string, string | null>();
let gazetteer: Gazetteer | undefined;

/** The IANA zone of a destination as people write it. Null where it is unknown or ambiguous. */
export function zoneOfDestination(destination: string): string | null {
  let zone = answers.get(destination);
  if (zone === undefined) {
    gazetteer ??= buildGazetteer();
    zone = lookUp(destination, gazetteer);
    if (answers.size >= answersMax) answers.clear();
    answers.set(destination, zone);
  }
  return zone;
}

/** "London" is the one in England, but "Portland" is not surely the one in Oregon. */
const namesakeShareMin = 0.95;
/** "Spain" is the mainland and not the Canaries, but "United States" is no one zone. */
const areaShareMin = 0.9;

function lookUp(destination: string, { towns, areas, locodes }: Gazetteer): string | null {
  const written = destination.split(/[,;()/\n]| - /).map((part) => part.trim());
  const parts = written.flatMap((part) => townAndAreas(nameIn(part), { towns, areas }));
  // "New York" is the town, unless it follows one. "Lebanon" alone is the country.
  const isArea = (part: string, index: number) => {
    const [inside] = areas.get(part) ?? [];
    if (!inside || !towns.has(part)) return inside !== undefined;
    if (parts.length === 1) return inside.countryNames.includes(part);
    return index > 0;
  };
  const named = parts.filter(isArea);
  const isWithin = ({ countryNames, provinceNames }: Town) =>
    named.every((area) => countryNames.includes(area) || provinceNames.includes(area));

  // An address runs from the street to the country, so the last town in it is the one.
  for (const part of parts.filter((each, index) => !isArea(each, index)).reverse()) {
    const namesakes = towns.get(part)?.filter(isWithin) ?? [];
    if (namesakes.length === 0) continue;
    const zone = prevailingZone(namesakes, namesakeShareMin);
    // "Washington" alone may as well be the state.
    const asProvince = parts.length === 1 ? zoneOfArea(areas.get(part) ?? []) : null;
    return zone && asProvince && clockOf(zone) !== clockOf(asProvince) ? null : zone;
  }
  if (named[0]) return zoneOfArea(areas.get(named[0])?.filter(isWithin) ?? []);

  const codes = written.filter((part) => /^[a-z]{2} ?[a-z2-9]{3}$/i.test(part));
  // Many a word spells a code, so one in lower case counts only where it is all that was written.
  const code = codes.find((part) => part === part.toUpperCase() || written.length === 1);
  return locodes.get(code?.replace(" ", "").toUpperCase() ?? "") ?? null;
}

const siteWords = /^(port of|dc|warehouse|plant|depot) | (dc|warehouse|plant|depot|port|airport)$/;

/** Without postcodes and house numbers. */
function nameIn(part: string): string {
  const words = plain(part).split(" ");
  return words.filter((word) => !/\d/.test(word)).join(" ");
}

/** Puts back the commas of "chicago il usa", and drops the "warehouse" of "leeds warehouse". */
function townAndAreas(name: string, known: Pick<Gazetteer, "towns" | "areas">): string[] {
  if (name === "") return [];
  if (known.towns.has(name) || known.areas.has(name)) return [name];
  if (siteWords.test(name)) return townAndAreas(name.replace(siteWords, ""), known);

  const words = name.split(" ");
  for (let at = Math.max(1, words.length - 4); at < words.length; at++) {
    const area = words.slice(at).join(" ");
    if (!known.areas.has(area)) continue;
    const rest = townAndAreas(words.slice(0, at).join(" "), known);
    // The "co" of "Acme Trading Co" is not Colorado.
    return known.towns.has(rest[0] ?? "") ? [...rest, area] : [name];
  }
  return [name];
}

/** "DE" is Germany or Delaware, and size does not settle which was meant. */
function zoneOfArea(towns: Town[]): string | null {
  const readings = [...groupBy(towns, ({ country }) => country).values()];
  const zones = readings.map((reading) => prevailingZone(reading, areaShareMin));
  return new Set(zones.map((zone) => zone && clockOf(zone))).size === 1 ? (zones[0] ?? null) : null;
}

/** The zone of most of these towns' people, if enough of them keep its time. */
function prevailingZone(towns: Town[], shareMin: number): string | null {
  const people = (some: Town[]) => sum(some.map(({ population }) => population));
  const byZone = [...groupBy(towns, ({ zone }) => zone)];
  const [zone] = byZone.sort(([, a], [, b]) => people(b) - people(a))[0] ?? [];
  if (!zone || !IANAZone.create(zone).isValid) return null;
  const alike = towns.filter((town) => town.zone === zone || clockOf(town.zone) === clockOf(zone));
  return people(alike) >= shareMin * people(towns) ? zone : null;
}

const clocks = new Map<string, string>();

/** The same for zones that show the same time in winter and in summer. */
function clockOf(zone: string): string {
  const offsetIn = (month: number) => IANAZone.create(zone).offset(Date.UTC(2026, month));
  const clock = clocks.get(zone) ?? `${offsetIn(0)} ${offsetIn(6)}`;
  clocks.set(zone, clock);
  return clock;
}

/** What the gazetteer does not call them. */
const otherAreaNames: Record<string, string> = {
  "united kingdom": "uk, great britain, england, scotland, wales, northern ireland",
  "united states": "america",
  "united arab emirates": "uae",
  netherlands: "holland, the netherlands, nederland",
  germany: "deutschland",
  spain: "espana",
  italy: "italia",
  vietnam: "viet nam",
  "south korea": "korea",
  "hong kong": "hong kong sar",
  ontario: "on",
  quebec: "qc",
  "british columbia": "bc",
  alberta: "ab",
  manitoba: "mb",
  "nova scotia": "ns",
  "new south wales": "nsw",
  victoria: "vic",
  queensland: "qld",
  "western australia": "wa",
};

/** Warehouse towns and local spellings, which neither list has. */
const otherTowns = {
  NL: "venlo, venray, tilburg, waalwijk, roosendaal, breda, schiphol",
  BE: "genk, mechelen, willebroek, antwerpen",
  DE: "bad hersfeld, neuss, monchengladbach, munchen, koln",
  GB: "daventry, lutterworth, milton keynes, northampton, doncaster",
};

/** The list of ports has no populations, so each counts as a small town. */
const smallTownPopulation = 20_000;

interface Port {
  name: string;
  province?: string;
  timezone?: string;
}

function buildGazetteer(): Gazetteer {
  const cities = gazetteerCities();
  const byCountry = groupBy(cities, ({ country }) => country);
  const ports = Object.entries((seaPorts as typeof seaPorts & { JSON: Record<string, Port> }).JSON);
  const locodes = new Map<string, string>();
  const unlisted: Town[] = [];

  function place(port: Port, country: string): Town | undefined {
    const compatriots = byCountry.get(country) ?? [];
    const listed = listedAs(port, compatriots);
    const town = listed ?? townOf(port, compatriots);
    if (town && !listed) unlisted.push(town);
    return town;
  }
  for (const [locode, port] of ports) {
    const town = place(port, locode.slice(0, 2));
    if (town) locodes.set(locode, town.zone);
  }
  for (const [country, names] of Object.entries(otherTowns)) {
    for (const name of names.split(", ")) place({ name }, country);
  }

  const all = [...cities, ...unlisted];
  return {
    towns: indexBy(all, ({ names }) => names),
    areas: indexBy(all, (town) => [...town.countryNames, ...town.provinceNames]),
    locodes,
  };
}

function gazetteerCities(): Town[] {
  const regions = new Intl.DisplayNames("en", { type: "region" });
  const usable = cityMapping.filter(({ timezone, iso2 }) => timezone && /^[A-Z]{2}$/.test(iso2));
  return [...groupBy(usable, ({ iso2 }) => iso2)].flatMap(([country, cities]) => {
    const countryNames = areaNames(
      country,
      regions.of(country),
      cities[0]?.iso3,
      cities[0]?.country,
    );
    return cities.map((city) => ({
      names: [plain(city.city), plain(city.city_ascii)],
      country,
      countryNames,
      provinceNames: areaNames(city.province, city.state_ansi),
      zone: city.timezone,
      population: Math.max(city.pop, 1),
    }));
  });
}

function areaNames(...written: (string | undefined)[]): string[] {
  const names = written.flatMap((name) => (name ? plain(name) : []));
  return [...names, ...names.flatMap((name) => otherAreaNames[name]?.split(", ") ?? [])];
}

function listedAs(port: Port, compatriots: Town[]): Town | undefined {
  const name = plain(port.name);
  const neighbours = inProvinceOf(port, compatriots);
  return (neighbours.length > 0 ? neighbours : compatriots).find(({ names }) =>
    names.includes(name),
  );
}

/** Some ports are listed with a wrong zone, so their province's comes first. */
function townOf(port: Port, compatriots: Town[]): Town | undefined {
  const neighbours = inProvinceOf(port, compatriots);
  const zone =
    prevailingZone(neighbours, 1) ??
    compatriots.find((town) => town.zone === port.timezone)?.zone ??
    prevailingZone(compatriots, areaShareMin);
  if (!zone || !compatriots[0]) return undefined;
  const provinceNames = neighbours[0]?.provinceNames ?? [];
  const names = [plain(port.name)];
  return { ...compatriots[0], names, provinceNames, zone, population: smallTownPopulation };
}

function inProvinceOf(port: Port, compatriots: Town[]): Town[] {
  const province = plain(port.province ?? "");
  return compatriots.filter(({ provinceNames }) => provinceNames.includes(province));
}

function indexBy(towns: Town[], keysOf: (town: Town) => string[]): Map<string, Town[]> {
  const index = new Map<string, Town[]>();
  for (const town of towns) {
    for (const key of new Set(keysOf(town))) {
      const filed = index.get(key) ?? [];
      filed.push(town);
      index.set(key, filed);
    }
  }
  return index;
}

function plain(text: string): string {
  const bare = text.normalize("NFKD").replace(/[\p{M}.'’]/gu, "");
  return (bare.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ").replace(/^saint /, "st ");
}
