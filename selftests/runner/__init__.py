# SPDX-License-Identifier: GPL-2.0
"""Finds, builds, runs and judges the selftests."""
