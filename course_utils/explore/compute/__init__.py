"""What the explorers show, as plain data. Nothing here imports a widget or matplotlib."""
