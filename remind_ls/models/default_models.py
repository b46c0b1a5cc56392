"""The default that both the settings and the requests have to know."""

USUAL_OPENAI_MODEL = "gpt-6.1-terra"
