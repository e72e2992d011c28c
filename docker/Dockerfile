# Build from the repository's root: docker build -f docker/Dockerfile .
# Debian rather than Alpine, because ONNX Runtime and the file lock have no musl builds.
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund && sh docker/trim.sh

FROM node:22-bookworm-slim
# Mounted repositories belong to another user, whom git would not trust.
RUN apt-get update && apt-get install -y --no-install-recommends git \
 && rm -rf /var/lib/apt/lists/* \
 && git config --system safe.directory '*' \
 && install -d -o node -g node /data /models \
 && ln -s /app/dist/cli/main.js /usr/local/bin/fovea
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/grammars /app/grammars
COPY --from=build /app/docs /app/docs
COPY --from=build /app/dist /app/dist
ENV FOVEA_HOME=/data FOVEA_MODEL_DIR=/models
USER node
WORKDIR /data
EXPOSE 7337
ENTRYPOINT ["fovea"]
CMD ["serve", "--host", "0.0.0.0", "--port", "7337", "--root", "/project"]
