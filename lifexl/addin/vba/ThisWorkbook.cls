Option Explicit

' Every handler here goes on after an error. Much of Excel fails while a workbook is in Protected View,
' and VBA would show that in a box with a Debug button.
Private WithEvents mExcel As Application

Private Sub Workbook_Open()
    On Error Resume Next
    LifeBindKeys
    LifeDropNotice
    Set mExcel = Application
End Sub

Private Sub Workbook_BeforeClose(Cancel As Boolean)
    On Error Resume Next
    LifeReleaseKeys
    LifeStopLooking
    LifeGiveBackStatusBar
End Sub

' Binds the keys if Protected View prevented it. Enable Editing opens the workbook again, which raises this event.
Private Sub mExcel_WorkbookActivate(ByVal Wb As Workbook)
    On Error Resume Next
    If Not LifeKeysAreBound Then LifeBindKeys
End Sub

' Python can reach Excel only through a workbook's window, so it cannot clear the bar after the last one closes.
Private Sub mExcel_WorkbookDeactivate(ByVal Wb As Workbook)
    On Error Resume Next
    If Workbooks.Count <= 1 Then LifeGiveBackStatusBar
End Sub
