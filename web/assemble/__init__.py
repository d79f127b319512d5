"""The steps that assemble the static site. `python -m web.assemble` runs them all."""
