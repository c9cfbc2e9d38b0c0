# The demo and the benchmark's own code run.

quietly ./bootstrap demo
PYTHONPATH=bindings quietly "$python" -m bench --tiny
