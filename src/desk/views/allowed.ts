/** The console has no rules of its own. It offers what a view lists here, and nothing else. */
export function allowedAmong<Action extends string>(isAllowed: Record<Action, boolean>): Action[] {
  return (Object.keys(isAllowed) as Action[]).filter((action) => isAllowed[action]);
}
