declare module "sea-ports" {
  const seaPorts: { getByUnloc(locode: string): { name: string; city?: string } | undefined };
  export default seaPorts;
}
