"""Populations on a grid of whole numbers, in which every true figure is a finite sum."""

import numpy as np
from scipy.stats import norm

import naive

FIGURES = ("error", "sensitivity", "specificity", "ppv", "npv")


class Population:
    def __init__(self, negative, positive, prevalence=0.5):
        self.mass = np.column_stack(
            [negative / negative.sum() * (1 - prevalence), positive / positive.sum() * prevalence]
        )
        self.values = np.arange(len(negative), dtype=float)

    def draw(self, rows, rng):
        slots = rng.choice(self.mass.size, rows, p=self.mass.ravel())
        return self.values[slots // 2], slots % 2

    def truth(self, rule, margin=0):
        """Each figure, with a width error counted as wrong. It is NaN where undefined."""
        called = rule.predict(self.values) == 1
        clear = np.abs(rule.width(self.values)) >= margin - 4 * np.spacing(
            self.values[-1]
        )  # equal within ulps
        tn, tp = self.mass[~called & clear, 0].sum(), self.mass[called & clear, 1].sum()
        fp, fn = self.mass[called | ~clear, 0].sum(), self.mass[~called | ~clear, 1].sum()
        with np.errstate(invalid="ignore", divide="ignore"):
            values = fp + fn, tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), tn / (tn + fn)
            return dict(zip(FIGURES, values, strict=True)) | naive.ratios(*values[1:3], tp + fn)

    def wrong_bounds(self, rule, certificate):
        truth, wrong = self.truth(rule, certificate.margin), []
        for name, value in truth.items():
            bound = getattr(certificate, name).bound
            if bound is not None and (value > bound if name in ("error", "lr_negative") else value < bound):
                wrong.append(name)
        return wrong


def overlapping(points=2000, apart=2.0, prevalence=0.5):
    grid = np.linspace(-4, 4 + apart, points)
    return Population(norm.pdf(grid), norm.pdf(grid - apart), prevalence)


def noise(points=2000):
    return Population(np.ones(points), np.ones(points))
