FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 EVENHAND_DATA_DIR=/data
WORKDIR /app

COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt \
    && useradd --uid 10001 --no-create-home evenhand \
    && install --directory --owner evenhand --mode 700 /data
COPY . .
# A checkout made under a strict umask would be closed to the user below.
RUN chmod -R a+rX .

USER evenhand
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8080/healthz')"]
CMD ["python", "manage.py", "serve", "--bind", "0.0.0.0:8080"]
