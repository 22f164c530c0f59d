const warehouse = { name: "Dispatch desk", company: "Example Supply", street: "1 Dock Road" };
const customer = { name: "Goods inward", company: "Example Clinic", street: "2 Market Street" };

export const parcel = {
  units: 240,
  from: {
    ...warehouse,
    city: "Newark",
    region: "NJ",
    postalCode: "07114",
    country: "US",
    phone: "555-0100",
  },
  to: {
    ...customer,
    unit: "Dock 4",
    city: "Denver",
    region: "CO",
    postalCode: "80202",
    country: "US",
  },
  weight: { value: 12, unit: "kg" },
  size: { length: 40, width: 30, height: 25.4, unit: "cm" },
};

export const customs = {
  hsCode: "901839",
  originCountry: "US",
  value: { amount: "1800.00", currency: "USD" },
};

export const container = {
  ...parcel,
  to: { ...customer, city: "Rotterdam", country: "NL", email: "goods@example.com" },
  weight: { value: 9500, unit: "kg" },
  contents: "Infusion sets",
  customs,
  ocean: { loadingPort: "USNYC", dischargePort: "NLRTM", containerType: "22G1", containers: 1 },
};
