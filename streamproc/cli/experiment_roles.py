import argparse


def add_commands(methods: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    pass
