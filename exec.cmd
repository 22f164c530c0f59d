@rem The npm scripts use `exec`, so that a signal reaches the server. Windows has none, and finds this.
@%*
