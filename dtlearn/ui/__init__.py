"""Streamlit only. Widgets show a visitor's state and send it actions."""
