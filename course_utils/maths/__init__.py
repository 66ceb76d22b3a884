"""Transforms, learners, conics, capacity and the choice of degree: arrays in, arrays out."""
