"""Scripts that keep the headers, the bindings and the manual in step."""
