"""The page on which results are looked over and corrected, and the server behind it. Only `server` needs Flask."""
