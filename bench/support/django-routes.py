"""Prints the routes that Django resolves, for bench/entries.ts. Run it in the project with DJANGO_SETTINGS_MODULE set."""

import os
import sys

import django
from django.urls import URLResolver, get_resolver

sys.path.insert(0, os.getcwd())
django.setup()


def walk(patterns, prefix):
    for each in patterns:
        path = prefix + str(each.pattern).lstrip("^").rstrip("$")
        if not isinstance(each, URLResolver):
            print("ANY", path)
        # The admin site's routes are Django's own.
        elif each.app_name != "admin":
            walk(each.url_patterns, path)


walk(get_resolver().url_patterns, "/")
