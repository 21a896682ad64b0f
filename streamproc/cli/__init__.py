"""The `streamproc` command. Each subcommand's module is imported only when it runs."""
