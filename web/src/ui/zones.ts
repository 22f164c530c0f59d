/** Browsers list some zones by a city's old name, or by a city that people would not look for. */
const alsoKnownAs: Record<string, string> = {
  "Africa/Asmera": "Asmara",
  "America/Godthab": "Nuuk",
  "Asia/Calcutta": "Kolkata, Mumbai, India",
  "Asia/Katmandu": "Kathmandu",
  "Asia/Kolkata": "Mumbai, India",
  "Asia/Rangoon": "Yangon",
  "Asia/Saigon": "Ho Chi Minh City",
  "Asia/Shanghai": "Beijing, China",
  "Atlantic/Faeroe": "Faroe",
  "Europe/Kiev": "Kyiv",
};

function labelOf(zone: string): string {
  const name = zone.replaceAll("_", " ");
  return alsoKnownAs[zone] ? `${name} (${alsoKnownAs[zone]})` : name;
}

export function zonesWith(chosen: string) {
  const zones = new Set([...Intl.supportedValuesOf("timeZone"), "UTC", chosen]);
  return [...zones].sort().map((zone) => ({ value: zone, label: labelOf(zone) }));
}
