from django_tasks_db.models import DBTaskResult


def resize_pictures():
    """Run the jobs that uploads have queued."""
    for job in DBTaskResult.objects.filter(queue_name="pictures"):
        job.task.call(*job.args_kwargs["args"])
        job.delete()
