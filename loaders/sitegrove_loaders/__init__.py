"""The outside world as records: crawls, archives, mirrors and tables. Internal to sitegrove."""
