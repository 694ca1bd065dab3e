"""Nodes on a navmesh: their cells, their via-route tables, and the routes and traffic between.

Nodes are numbers here. Names and teams belong to the model.
"""
