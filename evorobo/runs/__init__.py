"""What carries out any kind of job: its folder, its workers, the search's driver, confirmation and studies."""
