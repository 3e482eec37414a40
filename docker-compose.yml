# The demo on PostgreSQL, at http://127.0.0.1:8080/. `docker compose logs web` shows the sign-ins.
name: evenhand

services:
  web:
    build: .
    init: true
    command:
      - sh
      - -c
      - |
        if [ -f fixtures/fixtures.json ]; then file=fixtures/fixtures.json; fi
        exec python manage.py serve --bind 0.0.0.0:8080 --demo $${file:-}
    environment:
      DATABASE_URL: postgres://evenhand@/evenhand?host=/var/run/postgresql
      EMAIL_URL: ${EMAIL_URL:-}
      EMAIL_FROM: ${EMAIL_FROM:-}
      EMAIL_PER_MINUTE: ${EMAIL_PER_MINUTE:-}
      EVENHAND_REQUIRE_2FA: ${EVENHAND_REQUIRE_2FA:-}
      EVENHAND_OIDC_URL: ${EVENHAND_OIDC_URL:-}
      EVENHAND_OIDC_NAME: ${EVENHAND_OIDC_NAME:-}
      EVENHAND_OIDC_CLIENT_ID: ${EVENHAND_OIDC_CLIENT_ID:-}
      EVENHAND_OIDC_CLIENT_SECRET: ${EVENHAND_OIDC_CLIENT_SECRET:-}
      EVENHAND_GITHUB_CLIENT_ID: ${EVENHAND_GITHUB_CLIENT_ID:-}
      EVENHAND_GITHUB_CLIENT_SECRET: ${EVENHAND_GITHUB_CLIENT_SECRET:-}
      EVENHAND_GOOGLE_CLIENT_ID: ${EVENHAND_GOOGLE_CLIENT_ID:-}
      EVENHAND_GOOGLE_CLIENT_SECRET: ${EVENHAND_GOOGLE_CLIENT_SECRET:-}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data
      - socket:/var/run/postgresql
      - ./fixtures:/app/fixtures:ro
    cap_drop: [ALL]
    depends_on:
      db:
        condition: service_healthy

  db:
    image: postgres:17
    # With no network, only the shared socket reaches it, so there is no password to keep.
    network_mode: none
    environment:
      POSTGRES_USER: evenhand
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, because the image's first-start set-up answers on the socket before it is done.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, evenhand]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
  socket:
