"""The app: `streamlit run app.py`, or `dtlearn`."""

if __name__ == "__main__":  # not in a worker process, which imports whichever script is running
    from dtlearn.ui.navigation import navigate

    navigate()
