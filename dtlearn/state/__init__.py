"""A visitor's state, the actions that change it, and its link. Nothing here knows of Streamlit."""
