# The portal on PostgreSQL with no demo, for a proxy on this machine. See ../production.md.
name: evenhand-production

services:
  web:
    extends: {file: ../../docker-compose.yml, service: web}
    command: [python, manage.py, serve, --bind, "0.0.0.0:8080"]
    environment:
      EVENHAND_URL: ${EVENHAND_URL:?Set it to the address that people will use}
      EVENHAND_PROXY_COUNT: ${EVENHAND_PROXY_COUNT:-1}
      EVENHAND_WEBHOOK_NETWORKS: ${EVENHAND_WEBHOOK_NETWORKS:-}
    volumes: !override
      - data:/data
      - socket:/var/run/postgresql
    restart: unless-stopped
    stop_grace_period: 30s

  db:
    extends: {file: ../../docker-compose.yml, service: db}
    restart: unless-stopped

volumes:
  data:
  database:
  socket:
