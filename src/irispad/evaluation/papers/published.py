"""The figures that the two papers print. Rates are in percent, as there."""

GALBALLY_TABLE_2 = {
    (6,): (19.25, 24.00),
    (10,): (19.25, 20.87),
    (11,): (18.50, 22.50),
    (13,): (5.75, 7.37),
    (19,): (4.25, 10.5),
    (21,): (14.75, 14.62),
    (4, 19): (2.25, 5.00),
    (13, 19): (0.25, 3.00),
    (14, 19): (2.75, 6.50),
    (15, 19): (2.50, 4.75),
    (19, 21): (4.00, 5.37),
    (19, 22): (0.0, 0.0),
    (13, 19, 22): (0.0, 0.0),
}
"""IQF numbers, and ACE on the training and test sets at the equal-error point."""

GALBALLY_BEST = (19, 22)
GALBALLY_WITH_ANY = {
    tuple(sorted((13, 19, 22, other))): (0.0, 0.0) for other in range(1, 23) if other not in (13, 19, 22)
}
"""The table's last row: these three features and any other."""

RIGAS_SCENARIOS = {"print_sas1": "SAS-I", "print_sas2": "SAS-II"}
"""Pairs below are in this order."""

RIGAS_TABLE_1 = {
    "LUC_avg_x": (0.17, 1.34),
    "LUC_avg_y": (0.04, 0.95),
    "LUP_avg_x": (0.53, 1.13),
    "LUP_avg_y": (0.74, 0.57),
    "LUV_avg_x": (0.32, 0.31),
    "LUV_avg_y": (0.33, 0.28),
    "LUS_avg_x": (0.48, 0.15),
    "LUS_avg_y": (0.47, 0.04),
    "LUI_avg": (0.64, 0.21),
    "LUC_std_x": (0.57, 0.08),
    "LUC_std_y": (0.59, 0.07),
    "LUP_std_x": (0.44, 0.31),
    "LUP_std_y": (0.46, 0.45),
    "LUV_std_x": (0.30, 0.24),
    "LUV_std_y": (0.31, 0.19),
    "LUS_std_x": (0.69, 1.35),
    "LUS_std_y": (0.85, 0.75),
    "LUI_std": (0.37, 0.27),
}

RIGAS_RATES = ("acr", "apcer", "bpcer", "eer")
"""The order of the rates below. The paper calls BPCER NPCER."""

RIGAS_TABLE_2 = {
    "2015": {
        "print_sas1": ((95.4, 1.0), (5.9, 1.5), (3.4, 1.5), (4.7, 0.8)),
        "print_sas2": ((96.5, 1.0), (3.4, 1.2), (3.5, 1.6), (3.4, 0.9)),
    },
    "2014": {
        "print_sas1": ((93.0, 1.1), (12.0, 2.4), (2.7, 1.2), (5.7, 1.1)),
        "print_sas2": ((95.7, 0.8), (6.7, 1.7), (1.9, 1.0), (3.9, 0.8)),
    },
}
"""Mean and deviation, of the paper's method and of the authors' earlier one, which it does not describe."""

RIGAS_SWEEPS = {
    ("duration", 1.0): {"print_sas1": (87.2, 15.1, 10.5, 11.9), "print_sas2": (94.2, 7.2, 4.4, 6.1)},
    ("rate", 15.0): {"print_sas1": (89.0, 11.2, 10.9, 11.0), "print_sas2": (94.8, 6.1, 5.4, 5.3)},
    ("noise", 0.75): {"print_sas1": (90.0, 11.3, 8.6, 9.3), "print_sas2": (95.5, 5.4, 3.6, 4.6)},
}
"""The points of Figs. 8 to 10 that the text states. For rate it gives the worst case, set here at 15 Hz."""
