"""Results and checks in Jupyter and Colab. Only `display` and `magic` import IPython."""
