import {
  createRootRoute,
  createRoute,
  createRouter,
  type ErrorComponentProps,
  lazyRouteComponent as lazy,
  type RouteComponent,
  redirect,
} from "@tanstack/react-router";
import { isSignedOut } from "../api/client.ts";
import { meQuery, queryClient, workspaceQuery } from "../api/queries.ts";
import { Doorway } from "../ui/doorway.tsx";
import { TextLink } from "../ui/links.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { Shell } from "./shell.tsx";
import { signInAddress } from "./sign-in-address.ts";

const root = createRootRoute();

const signedIn = createRoute({
  getParentRoute: () => root,
  id: "desk",
  component: Shell,
  async beforeLoad({ location }) {
    try {
      await queryClient.ensureQueryData(meQuery);
      await queryClient.ensureQueryData(workspaceQuery);
    } catch (error) {
      throw isSignedOut(error) ? redirect({ href: signInAddress(location.href) }) : error;
    }
  },
});

function openPage<Path extends string>(path: Path, component: RouteComponent) {
  return createRoute({ getParentRoute: () => root, path, component });
}

/** Its route's id, which `useParams` takes, is `/desk` and then its path. */
function page<Path extends string>(path: Path, component: RouteComponent) {
  return createRoute({ getParentRoute: () => signedIn, path, component });
}

// biome-ignore format: one page a line
const routeTree = root.addChildren([
  openPage("/demo", lazy(() => import("../demo/demo-door.tsx"), "DemoDoor")),
  signedIn.addChildren([
    page("/", lazy(() => import("../queue/queue-page.tsx"), "QueuePage")),
    page("/cases/$id", lazy(() => import("../case/case-page.tsx"), "CasePage")),
    page("/proposals/$id", lazy(() => import("../approval/card-page.tsx"), "CardPage")),
  ]),
]);

export const router = createRouter({
  routeTree,
  scrollRestoration: true,
  notFoundMode: "root",
  defaultNotFoundComponent: () => (
    <Doorway title="No such page">
      <TextLink to="/">Go to the queue</TextLink>
    </Doorway>
  ),
  defaultErrorComponent: ({ error }: ErrorComponentProps) => <ProblemAlert error={error} />,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
