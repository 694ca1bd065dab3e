"""CityPoker: two teams improve their poker hands by swapping cards at five caches in a town.

After Kiefer, Matyas and Schlieder, "State space analysis as a tool in the design of a smart
opponent for a location-based game".
"""
