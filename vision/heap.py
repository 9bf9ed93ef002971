"""Handing freed memory back to the system. glibc needs asking; with any other C library these do nothing."""

import ctypes

_M_ARENA_MAX = -8  # the option's number in glibc's malloc.h


def share_between_threads() -> None:
    """glibc gives each new thread a heap of its own, and can hand back only part of those."""
    if set_option := getattr(ctypes.pythonapi, "mallopt", None):
        set_option(_M_ARENA_MAX, 1)


def give_back() -> None:
    """glibc otherwise keeps freed memory for the process to use again."""
    if trim := getattr(ctypes.pythonapi, "malloc_trim", None):
        trim(0)
