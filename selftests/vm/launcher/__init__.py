# SPDX-License-Identifier: GPL-2.0
"""Builds and boots the emulated machine."""
