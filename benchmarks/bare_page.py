"""The least that a Streamlit page with a chart and a table can cost."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st


def page() -> None:
    shift = st.toggle("Shift")
    frame = pd.DataFrame({"x": range(20), "y": [(number + 3 * shift) % 7 for number in range(20)]})
    st.plotly_chart(go.Figure(go.Scatter(x=frame.x, y=frame.y)))
    st.dataframe(frame)


def start() -> None:
    st.write("Start")


st.navigation([st.Page(start, title="Start"), st.Page(page, title="Chart")]).run()
