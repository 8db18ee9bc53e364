"""Results for people: advice in sentences, and self-contained HTML pages."""
