import { QueryClient, queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { ApiProblem, answerOf, api, byId, type Schemas } from "./client.ts";

export const queryClient = new QueryClient({
  defaultOptions: {
    // A server on this machine is reachable even when the browser thinks that it is offline.
    queries: { networkMode: "always", retry: (count, error) => count < 2 && !isRefusal(error) },
    mutations: { networkMode: "always" },
  },
});

function isRefusal(error: Error): boolean {
  return error instanceof ApiProblem && error.status >= 400 && error.status < 500;
}

/** These options poll for what other people, carriers and the clock change while a page is open. */
export const live = { refetchInterval: 2000 };

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () => answerOf(api.GET("/api/v1/me")),
  staleTime: 10_000,
});

export const workspaceQuery = queryOptions({
  queryKey: ["workspace"],
  queryFn: () => answerOf(api.GET("/api/v1/workspace")),
  staleTime: 5000,
});

export function caseQuery(id: string) {
  return queryOptions({
    queryKey: ["cases", id],
    queryFn: () => answerOf(api.GET("/api/v1/cases/{id}", byId(id))),
    ...live,
  });
}

export function cardQuery(id: string) {
  return queryOptions({
    queryKey: ["proposals", id],
    queryFn: () => answerOf(api.GET("/api/v1/proposals/{id}", byId(id))),
    ...live,
  });
}

export function bookingQuery(id: string) {
  return queryOptions({
    queryKey: ["bookings", id],
    queryFn: () => answerOf(api.GET("/api/v1/bookings/{id}", byId(id))),
    refetchInterval: ({ state }) => (state.data?.settled ? live.refetchInterval : 500),
  });
}

// The router loads both of these before it shows a page that needs sign-in.

export function useMe() {
  const { user, permissions } = useSuspenseQuery(meQuery).data;
  return { ...user, may: (what: Schemas["Permission"]) => permissions.includes(what) };
}

export function useWorkspace(): Schemas["Workspace"] {
  return useSuspenseQuery(workspaceQuery).data;
}
