"""The method: values in, values out. `run` orders the steps."""
