# sitegrove as a client of the Neo4j in docker-compose.yml.
FROM python:3.13-slim

COPY pyproject.toml README.md LICENSE* /source/
COPY cypher /source/cypher
COPY loaders /source/loaders
COPY platform /source/platform
RUN pip install --no-cache-dir /source && rm -r /source

ENV SITEGROVE_HOME=/state
WORKDIR /data
ENTRYPOINT ["sitegrove"]
CMD ["--help"]
