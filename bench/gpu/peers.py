"""PyTorch's own kernels for the loops of loops.go. For each it prints the seconds of a call, and a checksum."""

import statistics
import time

import torch

ROWS, COLS = 1 << 14, 1 << 12
BATCHES, LAUNCHES = 15, 20


def fractions(count):
    i = torch.arange(count, device="cuda") * 0x9E3779B1 & 0xFFFFFFFF
    i = (i ^ i >> 15) * 0x85EBCA6B & 0xFFFFFFFF
    return ((i ^ i >> 13) >> 8).float() / (1 << 24)


def report(call):
    out = torch.as_tensor(call(), device="cuda").flatten().double()
    checksum = (out.abs() * (torch.arange(len(out), device="cuda") % 251 + 1)).sum().item()
    seconds = []
    for _ in range(BATCHES):
        start = time.perf_counter()
        for _ in range(LAUNCHES):
            call()
        torch.cuda.synchronize()
        seconds.append((time.perf_counter() - start) / LAUNCHES)
    print(statistics.median(seconds), checksum)


w, x = fractions(ROWS * COLS).view(ROWS, COLS), fractions(COLS)
report(lambda: torch.nn.functional.silu(w))
report(lambda: w.sum().item())  # the Go function also returns its sum to the CPU
report(lambda: torch.softmax(w, 1))
report(lambda: torch.mv(w, x))
