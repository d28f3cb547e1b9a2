"""An app whose prompt lives in its code, and the few lines that let prompt-evals call it."""

import json
import os
import sys
import urllib.request

MODEL = os.environ["PROMPT_EVALS_MODEL"]
LANGUAGES = ["english", "german", "french", "spanish"]


def chat(prompt):
    provider, name = MODEL.split(":", 1)
    body = {"model": name, "messages": [{"role": "user", "content": prompt}]}
    base = os.environ.get(f"{provider.upper()}_BASE_URL", "https://api.openai.com/v1")
    if provider == "ollama":
        host = os.environ.get("OLLAMA_HOST", "127.0.0.1:11434")
        base = f"{host}/v1" if "://" in host else f"http://{host}/v1"
        body.update(temperature=0, max_tokens=16)
    key = os.environ.get(f"{provider.upper()}_API_KEY", "")
    headers = {"content-type": "application/json", "authorization": f"Bearer {key}"}
    request = urllib.request.Request(f"{base}/chat/completions", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def detect(message):
    reply = chat(f"Which language is this message in? Answer in one word.\n\n{message}")
    text = reply["choices"][0]["message"]["content"].lower()
    return next((language for language in LANGUAGES if language in text), "unknown"), reply["usage"]


for line in sys.stdin:
    case = json.loads(line)
    language, used = detect(case["vars"]["input"])
    usage = [{"model": MODEL, "input_tokens": used["prompt_tokens"], "output_tokens": used["completion_tokens"]}]
    print(json.dumps({"id": case["id"], "output": language, "usage": usage}), flush=True)
