# An audit writes beside its data, and nothing in figures/.
title: Audit
