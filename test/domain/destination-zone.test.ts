import { expect, test } from "vitest";
import { zoneOfDestination } from "../../src/domain/case/destination-zone.ts";

const written = {
  "America/Chicago": [
    ...["Chicago", "chicago, il", "Chicago, US", "USCHI", "US CHI", "Chicago IL 60601 USA"],
    ...["Birmingham, AL", "Birmingham, US", "Paris, Texas", "Joliet, IL", "Chicago DC"],
  ],
  "America/Los_Angeles": ["Portland, OR", "Oakland", "USOAK", "Los Angeles, CA"],
  "America/Denver": ["El Paso, TX"],
  "America/New_York": ["Portland, Maine", "New York", "Buffalo, New York", "Washington, DC"],
  "America/Toronto": ["Toronto, CA", "London, ON"],
  "Europe/London": ["Leeds", "Leeds, UK", "London", "Birmingham, England", "Port of Felixstowe"],
  "Europe/Amsterdam": ["Rotterdam, NL", "NLRTM", "Warehouse 4, Venlo", "Oirschot, Netherlands"],
  "Europe/Berlin": ["Hamburg, DE", "Dock 2, Hamburg", "Düsseldorf"],
  "Europe/Madrid": ["Spain", "Valencia, ES"],
  "Africa/Abidjan": ["Côte d'Ivoire", "Cote d’Ivoire"],
  "Asia/Ho_Chi_Minh": ["Vietnam"],
  "Asia/Beirut": ["Lebanon"],
  "Asia/Shanghai": ["China", "Shanghai, CN"],
  "Australia/Perth": ["Perth, WA"],
};

test.each(Object.entries(written))("%s is found as people write it", (zone, destinations) => {
  const found = destinations.map((each) => [each, zoneOfDestination(each)]);
  expect(found).toEqual(destinations.map((each) => [each, zone]));
});

test.each([
  ...["Portland", "Portland, US", "Birmingham", "Valencia", "United States", "Australia"],
  ...["Georgia", "Washington", "Newark, DE", "Leeds, AL", "Warehouse 4", "Acme Trading Co"],
  ...["constructor", "TBC", ""],
])("%j is unknown or ambiguous", (destination) => {
  expect(zoneOfDestination(destination)).toBeNull();
});
