# This image is untested: CI has no container engine. See docs/deployment.md.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
COPY --from=build /app/prompts prompts
RUN ln -s /app/dist/cli.js /usr/local/bin/scx && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production SCX_DATA_DIR=/data
USER node
WORKDIR /data
# It holds the signing key and the last checkpoint, also when the rows are in PostgreSQL.
VOLUME /data
EXPOSE 4700
HEALTHCHECK --start-period=60s CMD ["node", "-e", \
  "fetch('http://127.0.0.1:4700/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["scx"]
CMD ["serve", "--host", "0.0.0.0"]
