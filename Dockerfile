# The full image has the compiler that pkcs11js needs, and the same C library as the slim one.
FROM node:24-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# No install script runs but the one that compiles pkcs11js.
RUN npm ci --ignore-scripts --no-audit --no-fund && npm rebuild pkcs11js
COPY . .
RUN npm run build && chmod +x dist/apps/cli/src/main.js
# What the bundle holds need not be installed.
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund
# Of the sources, `migrate` needs the database functions.
RUN find libs -type f ! -name '*.sql' -delete

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/prisma/migrations prisma/migrations
COPY --from=build /app/libs libs
COPY --from=build /app/dist dist
RUN ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/quillgate
ENV NODE_ENV=production HOST=0.0.0.0
# The image's `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8080 8081
ENTRYPOINT ["quillgate"]
CMD ["api"]
