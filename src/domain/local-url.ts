/** Whether an address leads only to the machine that it is opened on. */
export function isLocalUrl(url: string): boolean {
  return /\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/.test(url);
}
