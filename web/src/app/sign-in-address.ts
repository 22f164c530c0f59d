/** Gives the address of the sign-in page, which then goes on to `next`. */
export function signInAddress(next: string): string {
  return next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`;
}
