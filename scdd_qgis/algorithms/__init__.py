"""The Processing algorithms: they turn parameters into plain values and call the jobs."""
